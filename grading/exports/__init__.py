"""What goes back to the gradebook and to students."""
