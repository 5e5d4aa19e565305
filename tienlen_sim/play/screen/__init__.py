"""The full-screen table, on Textual. It draws a `Sight`, and so cannot show what is hidden."""
