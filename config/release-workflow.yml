# A sample for .github/workflows/release.yml in a copy of gpu-tidy's own repository. A tag such as
# v1.2.3 gets a draft release with the archive, the wheel and the Debian package.
name: release
on:
  push:
    tags: ['v*']

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package.sh
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Try the archive on another system than the one that built it
        run: |
          mkdir trial && tar -C trial --strip-components=1 -xf ./*.tar.gz
          echo '__global__ void k() { if (threadIdx.x < 5) __syncthreads(); }' > trial/a.cu
          trial/bin/gpu-tidy trial/a.cu | grep gpu-divergent-barrier
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*.tar.gz ./*.whl ./*.deb
