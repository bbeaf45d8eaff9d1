"""Parts of URLs, limited to what both databases can look up."""

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter


class Name(StringConverter):
    regex = r"[-\w]+"


class Text(StringConverter):
    regex = r"[^\x00]+"


class Number(IntConverter):
    regex = "[0-9]{1,18}"


register_converter(Name, "name")
register_converter(Text, "text")
register_converter(Number, "number")
