"""Reading untrusted files in a child process, with a time limit."""
