"""Turns a result into charts, tables and one page. It draws figures and works out none."""
