"""What the API and the pages both need from HTTP."""
