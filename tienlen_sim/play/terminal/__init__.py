"""The full-screen table, on Textual. It draws a `Snapshot`, and so cannot show what is hidden."""
