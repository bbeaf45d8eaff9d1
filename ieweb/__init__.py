"""The site: settings, URLs, the queue and the processes."""
