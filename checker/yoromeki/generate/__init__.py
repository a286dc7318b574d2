"""What is built from proved rules: engines, rulebooks and vectors."""
