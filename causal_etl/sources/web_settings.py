"""Checked types for the settings of sources on the web."""

from typing import Annotated

import httpx
from pydantic import AfterValidator


def _site_url(text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("must be an http or https URL")
    if url.userinfo:
        raise ValueError("must hold no login or password: keep them in an Airflow connection")
    return text


def _header_text(text: str) -> str:
    if not (text.isascii() and text.isprintable() and text.strip()):
        raise ValueError("must be one line of ASCII text")
    return text.strip()


SiteUrl = Annotated[str, AfterValidator(_site_url)]
HeaderText = Annotated[str, AfterValidator(_header_text)]
