"""One file a command. Each imports the rest of the library only when it runs."""
