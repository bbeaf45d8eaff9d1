"""The site's settings in a data folder of their own. Tests that run in this process drain the queues themselves."""

import atexit
import os
import shutil
import tempfile

os.environ["IEWEB_HOME"] = tempfile.mkdtemp(prefix="ieweb-tests-")
atexit.register(shutil.rmtree, os.environ["IEWEB_HOME"], ignore_errors=True)
for variable in ("DATABASE_URL", "REDIS_URL", "IEWEB_HOSTS"):
    os.environ.pop(variable, None)
os.environ["IEWEB_ENCODER"] = "none"  # for every process that a test starts, too

from ieweb.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
