"""The HTTP code that all the pages share: routing, cookies, forms, templates and static files."""
