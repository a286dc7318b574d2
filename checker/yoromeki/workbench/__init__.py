"""The workbench: a page that edits one rule file, served to this computer only."""
