"""The game in a browser: `server` starts it, `app` answers requests, and `static/` is the page."""
