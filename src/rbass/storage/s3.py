"""S3 through boto3. Credentials and the endpoint come from the usual AWS_* variables."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from rbass.errors import InputError, Outage

_PARALLEL_TRANSFERS = 16
_ATTEMPTS = 10


def is_uri(location: str | Path) -> bool:
    return str(location).startswith("s3://")


def read(uri: str, offset: int = 0, length: int | None = None) -> bytes:
    from botocore.exceptions import IncompleteReadError, ReadTimeoutError, ResponseStreamingError

    span = {} if length is None else {"Range": f"bytes={offset}-{offset + length - 1}"}
    with _at(uri) as (client, place):
        # botocore retries a request, but not a body that breaks off.
        for _ in range(_ATTEMPTS - 1):
            body = client.get_object(**place, **span)["Body"]
            with suppress(IncompleteReadError, ReadTimeoutError, ResponseStreamingError):
                return body.read()
        return client.get_object(**place, **span)["Body"].read()


def write(uri: str, contents: bytes) -> None:
    with _at(uri) as (client, place):
        client.put_object(**place, Body=contents)


def download(uri: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _at(uri) as (client, place):
        client.download_file(**place, Filename=str(path))


def upload(path: Path, uri: str) -> None:
    with _at(uri) as (client, place):
        client.upload_file(**place, Filename=str(path))


def delete(uri: str) -> None:
    with _at(uri) as (client, place):
        client.delete_object(**place)


def under(prefix: str) -> Iterator[str]:
    """Every object whose URI starts with `prefix`, in order."""
    with _at(prefix) as (client, place):
        pages = client.get_paginator("list_objects_v2")
        for page in pages.paginate(Bucket=place["Bucket"], Prefix=place["Key"]):
            yield from (
                f"s3://{place['Bucket']}/{each['Key']}" for each in page.get("Contents", [])
            )


def exists(uri: str) -> bool:
    # By listing, which unlike HEAD tells a missing bucket or a refusal from a missing object.
    return next(under(uri), None) == uri


def in_reach(uri: str) -> bool:
    """Asks once and briefly, where other calls would wait for the store to come back."""
    try:
        with _at(uri, attempts=1) as (client, place):
            client.list_objects_v2(Bucket=place["Bucket"], Prefix=place["Key"], MaxKeys=1)
    except InputError:
        return False
    return True


def in_parallel[In, Out](transfer: Callable[[In], Out], items: Iterable[In]) -> list[Out]:
    if not (items := list(items)):
        return []
    # boto3's clients are safe to share between threads, but not to create in them.
    _client(_ATTEMPTS)
    with ThreadPoolExecutor(_PARALLEL_TRANSFERS) as pool:
        return list(pool.map(transfer, items))


@cache
def _client(attempts: int) -> Any:
    import boto3
    from botocore.config import Config

    retries = {"mode": "standard", "total_max_attempts": attempts}
    config = Config(retries=retries, max_pool_connections=64, connect_timeout=3 * attempts)
    return boto3.client("s3", config=config)


@contextmanager
def _at(uri: str, attempts: int = _ATTEMPTS) -> Iterator[tuple[Any, dict[str, str]]]:
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

    bucket, _, key = uri.removeprefix("s3://").partition("/")
    try:
        yield _client(attempts), {"Bucket": bucket, "Key": key}
    except (Boto3Error, BotoCoreError, ClientError) as error:
        # `upload_file` raises its own error, while it handles the one with the server's answer.
        answer = getattr(error, "response", None) or getattr(error.__context__, "response", None)
        status = (answer or {}).get("ResponseMetadata", {}).get("HTTPStatusCode")
        refused = status in (401, 403, 404) or isinstance(error, NoCredentialsError)
        kind = InputError if refused else Outage
        raise kind(f"{uri}: {' '.join(str(error).split())}") from None
