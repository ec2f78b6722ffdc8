"""Turns the results.json of jmemcheck into an HTML page, JUnit XML and a Markdown summary.

reading -> merging -> report (what the results mean) -> page, junit, summary
"""
