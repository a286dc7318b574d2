"""The language server: the Language Server Protocol in, a call to the API, the protocol out."""
