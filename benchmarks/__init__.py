"""Measurements of the product's defaults. docs/benchmarks.md has the method and the results."""
