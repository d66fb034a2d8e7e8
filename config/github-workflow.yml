# A sample for .github/workflows/gpu-tidy.yml. Set the repository variable GPU_TIDY_DEB to the
# address of a package that you built with scripts/package.sh, and commit a baseline:
#   gpu-tidy --min-severity=warning --resources --offload-arch=gfx942 --write-baseline=.gpu-tidy-baseline.json .
# Write it with the same packages as below, since figures of another compiler are not compared.
name: gpu-tidy
on: [push, pull_request]

jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
      security-events: write
    defaults:
      run:
        shell: bash
    env:
      PACKAGE: ${{ vars.GPU_TIDY_DEB }}
      OPTIONS: --min-severity=warning --resources --offload-arch=gfx942 --baseline=.gpu-tidy-baseline.json
    steps:
      - name: Install gpu-tidy
        run: |
          apt-get update && apt-get install -y curl git libamdhip64-dev rocm-device-libs
          curl -fsSL -o /tmp/gpu-tidy.deb "$PACKAGE"
          apt-get install -y /tmp/gpu-tidy.deb
      - uses: actions/checkout@v4
      - name: Fail on new warnings, and on kernels that spill more or lose occupancy
        run: |
          read -ra options <<<"$OPTIONS"
          gpu-tidy "${options[@]}" --format=github --warnings-as-errors='*' .
      - name: Write SARIF
        if: always()
        run: |
          read -ra options <<<"$OPTIONS"
          gpu-tidy "${options[@]}" --format=sarif . > gpu-tidy.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: always()
        with:
          sarif_file: gpu-tidy.sarif
