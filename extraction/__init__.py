"""The algorithms: values and arrays in, values out."""
