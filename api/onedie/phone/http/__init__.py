"""What every page needs of HTTP: routing, cookies, forms, templates and static files."""
