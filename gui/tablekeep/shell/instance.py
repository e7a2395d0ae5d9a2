"""Keeps to one window for each library: a second start hands its files to the first."""

from __future__ import annotations

import json
import os
import sys
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDir, QLockFile, QObject, Signal

from tablekeep_rules.errors import TablekeepError

if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalServer

_PATIENCE_S = 30
_ANY_PROCESS = -1


class Instance(QObject):
    """Holds a library's lock, and listens for later starts of the program."""

    # Another start asks for the window, with these paths to open.
    called = Signal(list)

    def __init__(self, library: Path) -> None:
        super().__init__()
        identity = os.fsencode(f"{Path.home()}\n{os.path.normcase(library.resolve())}")
        self._name = f"tablekeep-{zlib.crc32(identity):08x}"
        self._lock = QLockFile(QDir.temp().filePath(f"{self._name}.lock"))
        # A lock is stale when its process has gone, however old or new it is.
        self._lock.setStaleLockTime(0)
        self._server: QLocalServer | None = None

    def claim(self, files: Sequence[Path]) -> bool:
        """Returns True once this process has the library, or False if its owner took the files."""
        deadline = time.monotonic() + _PATIENCE_S
        # The owner may be just starting, or just leaving.
        while not self._lock.tryLock(0):
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                break
            if self._hand_over(files):
                return False
            if time.monotonic() > deadline:
                raise TablekeepError("Tablekeep has this library open, but does not answer.")
            time.sleep(0.05)
        return True

    def listen(self) -> None:
        """Begins to answer. Later starts wait for this, so the window can come up first."""
        from PySide6.QtNetwork import QLocalServer

        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)

    def release(self) -> None:
        if self._server:
            self._server.close()
        self._lock.unlock()

    def _hand_over(self, files: Sequence[Path]) -> bool:
        from PySide6.QtNetwork import QLocalSocket

        socket = QLocalSocket()
        socket.connectToServer(self._name)
        if not socket.waitForConnected(500):
            return False
        if sys.platform == "win32":
            from ctypes import windll

            # Windows lets a program come to the front only if the one just started allows it.
            windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
        socket.write(json.dumps([str(file.resolve()) for file in files]).encode() + b"\n")
        # On Windows nothing is written until the owner reads it, and the owner may be busy.
        socket.waitForBytesWritten(_PATIENCE_S * 1000)
        is_sent = not socket.bytesToWrite()
        socket.disconnectFromServer()
        return is_sent

    def _answer(self) -> None:
        while self._server and (socket := self._server.nextPendingConnection()):
            while not socket.canReadLine() and socket.waitForReadyRead(500):
                pass
            if socket.canReadLine():
                names = json.loads(bytes(socket.readLine().data()))
                self.called.emit([Path(name) for name in names])
            socket.deleteLater()
