# Builds and checks the wheel for a tag such as v0.1.0, and publishes it to PyPI.
# The project on PyPI must name this workflow and the environment `pypi` as its trusted publisher.
name: publish
on:
  push:
    tags: ["v*"]
permissions: { contents: read }
jobs:
  build:
    runs-on: ubuntu-24.04
    # The check mounts a minimal root, which an ordinary container may not do.
    container: { image: "buildpack-deps:bookworm", options: --privileged }
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: scripts/wheel
      - name: Require the tag to name the wheel's version
        run: ls dist/pixbench-"${GITHUB_REF_NAME#v}"-*.whl
      - run: scripts/check-wheel dist/*.whl
      - uses: actions/upload-artifact@v4
        with: { name: wheel, path: dist }
  publish:
    needs: build
    runs-on: ubuntu-24.04
    environment: pypi
    permissions: { id-token: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { name: wheel, path: dist }
      - uses: pypa/gh-action-pypi-publish@release/v1
