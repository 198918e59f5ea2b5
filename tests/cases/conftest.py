"""A case that marks a function noinline is about the call, so the call stays however small the function is."""

import os

os.environ.setdefault("LANEWISE_DISABLE", "inline-small-calls")
