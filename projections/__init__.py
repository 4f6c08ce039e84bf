"""What people read, one module a view."""
