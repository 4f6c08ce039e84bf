"""The chances of illness and death on a road."""
