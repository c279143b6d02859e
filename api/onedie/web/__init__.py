"""The HTTP code that the REST API and the pages share."""
