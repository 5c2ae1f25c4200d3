"""Logging in: with key files, the SSH agent, or a password."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import paramiko
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.targets.ssh.config import Hop

SECRET_VARIABLE = "IRA_SSH_PASSWORD"


class KeyFile(NamedTuple):
    path: Path
    key: paramiko.PKey
    needed_secret: bool


def load_key(path: Path) -> KeyFile:
    """Raises `UsageError`, with the cause."""
    try:
        return _parse_key(path, path.read_bytes(), os.environ.get(SECRET_VARIABLE))
    except OSError as error:
        raise UsageError(f"cannot read the identity file {path}: {error.strerror}") from None


@lru_cache(maxsize=64)
def _parse_key(path: Path, data: bytes, secret: str | None) -> KeyFile:
    try:
        return KeyFile(path, _private_key(path, data, None), needed_secret=False)
    except TypeError:  # how `cryptography` says that the key is encrypted
        if secret:
            with suppress(ValueError, paramiko.SSHException):
                return KeyFile(path, _private_key(path, data, os.fsencode(secret)), needed_secret=True)
        advice = f"{SECRET_VARIABLE} is not its passphrase" if secret else f"set {SECRET_VARIABLE}"
        raise UsageError(f"the identity file {path} has a passphrase; {advice}") from None
    except (ValueError, UnsupportedAlgorithm, paramiko.SSHException):
        raise UsageError(f"the identity file {path} is not an Ed25519, ECDSA or RSA private key") from None


def _private_key(path: Path, data: bytes, passphrase: bytes | None) -> paramiko.PKey:
    is_openssh = b"BEGIN OPENSSH PRIVATE KEY" in data
    load = serialization.load_ssh_private_key if is_openssh else serialization.load_pem_private_key
    # Testing the primes of the user's own key, as paramiko would twice, takes longer than the whole login.
    loaded = load(data, passphrase, unsafe_skip_rsa_key_validation=True)
    key: paramiko.PKey
    if isinstance(loaded, RSAPrivateKey):
        key = paramiko.RSAKey(key=loaded)
    elif isinstance(loaded, EllipticCurvePrivateKey):
        key = paramiko.ECDSAKey(vals=(loaded, loaded.public_key()))
    else:
        text = loaded.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, serialization.NoEncryption()
        ).decode()
        key = paramiko.Ed25519Key(file_obj=io.StringIO(text))
    if os.path.exists(certificate := f"{path}-cert.pub"):
        key.load_certificate(certificate)
    return key


def log_in(transport: paramiko.Transport, hop: Hop, identity: KeyFile | None) -> None:
    """Try each way in turn. Raises `Unknown`, naming those that were refused."""
    tried: list[str] = []
    for name, attempt in _ways_in(transport, hop, identity, tried):
        try:
            attempt()
        except paramiko.BadAuthenticationType as refusal:
            name += f" (it takes only {', '.join(refusal.allowed_types)!r})"
        except paramiko.AuthenticationException:
            if not transport.is_active():
                raise
        if transport.is_authenticated():
            return
        tried.append(name)
    advice = f"pass --identity FILE, add a key to the SSH agent, or set {SECRET_VARIABLE}"
    reason = f"tried {', '.join(tried)}" if tried else f"there is no key to offer; {advice}"
    raise Unknown(f"authentication failed: {hop} refused the login of {hop.user}; {reason}")


def _ways_in(
    transport: paramiko.Transport, hop: Hop, identity: KeyFile | None, skipped: list[str]
) -> Iterator[tuple[str, Callable[[], object]]]:
    with_key = partial(partial, transport.auth_publickey, hop.user)
    files = [identity] if identity else []
    if identity is None or hop.is_jump:
        files += _usable_keys(hop, skipped)
    for file in files:
        yield f"the key {file.path}", with_key(file.key)
    if identity is not None and not hop.is_jump:
        return
    for key in _agent_keys(hop):
        yield f"the agent's key {key.fingerprint}", with_key(key)
    secret = os.environ.get(SECRET_VARIABLE)
    # A key's passphrase is never sent to a server, nor the target's password to a jump host.
    if secret and not hop.is_jump and not any(file.needed_secret for file in files):
        yield f"the password in {SECRET_VARIABLE}", partial(transport.auth_password, hop.user, secret)


def _usable_keys(hop: Hop, skipped: list[str]) -> Iterator[KeyFile]:
    for path in filter(os.path.exists, hop.identities):
        try:
            yield load_key(path)
        except UsageError as error:
            skipped.append(f"{path} in vain ({error})")


def _agent_keys(hop: Hop) -> Iterator[paramiko.PKey]:
    """Under IdentitiesOnly, just those whose public half lies beside a configured identity."""
    try:
        agent = paramiko.Agent()
    except (OSError, paramiko.SSHException):
        return
    with closing(agent):
        for key in agent.get_keys():
            if not hop.identities_only or any(_is_public_half(key, path) for path in hop.identities):
                yield key


def _is_public_half(key: paramiko.PKey, identity: Path) -> bool:
    public = Path(str(identity).removesuffix(".pub") + ".pub")
    return public.is_file() and key.get_base64().encode() in public.read_bytes()
