"""run_tests.py FOLDER PATTERN: runs unittest files, naming each test that was skipped."""

import sys
import unittest

suite = unittest.defaultTestLoader.discover(sys.argv[1], pattern=sys.argv[2])
result = unittest.TextTestRunner().run(suite)
for test, reason in result.skipped:
    print(f"skipped {test.id()}: {reason}")
failed = len(result.failures) + len(result.errors)
skipped = len(result.skipped)
print(f"{max(result.testsRun - failed - skipped, 0)} passed, {failed} failed, {skipped} skipped")
sys.exit(0 if result.wasSuccessful() else 1)
