"""The `ague` command, one module a command group."""
