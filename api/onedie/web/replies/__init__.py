"""Making replies: statuses, links, downloads and streams."""
