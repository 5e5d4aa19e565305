"""Draws the charts of report/charts.py with Matplotlib, at any width."""
