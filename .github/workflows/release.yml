# A tag such as v1.2.0 builds each system's installers, tests them as installed, and drafts a release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  installers:
    strategy:
      fail-fast: false
      matrix:
        # The app runs on nothing older than the system that froze it.
        system: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -q "^version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml

      - name: Install Linux's tools, and the libraries that Qt links
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y --no-install-recommends < packaging/debian-build-packages.txt
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Install OpenMP
        if: runner.os == 'macOS'
        run: brew install libomp

      - name: Build
        run: python packaging/build.py

      - name: Test on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/*.deb xvfb
          xvfb-run --server-args="-screen 0 1366x768x24" newsvol selftest --screenshots pictures
      - name: Test on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $app = "$env:LOCALAPPDATA\Programs\NewsVol"
          Start-Process (Get-Item dist\*-setup.exe).FullName /S -Wait
          & "$app\newsvol.exe" selftest --screenshots pictures
          if ($LASTEXITCODE) { throw "The self-test failed" }
          if ((Start-Process "$app\newsvolw.exe" selftest -Wait -PassThru).ExitCode) { throw "The windowed one failed" }
          Set-Content "$app\mine.newsvol" "A file of the user's"
          Start-Process "$app\Uninstall NewsVol.exe" /S -Wait
          $left = (Get-ChildItem $app -Recurse).Name -join ", "
          if ($left -ne "mine.newsvol") { throw "The uninstaller left: $left" }
      - name: Test on macOS
        if: runner.os == 'macOS'
        run: |
          brew uninstall --ignore-dependencies libomp
          hdiutil attach -readonly -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          codesign --verify --deep "$RUNNER_TEMP/image/NewsVol.app"
          "$RUNNER_TEMP/image/NewsVol.app/Contents/MacOS/newsvol" selftest --screenshots pictures

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: pictures-${{ runner.os }}
          path: pictures
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: dist/newsvol[-_]*
          compression-level: 0
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: installers
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: installers-*
          merge-multiple: true
          path: dist
      - name: Add the wheel, the source and the checksums, and draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          pipx run build
          (cd dist && sha256sum newsvol* > SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "NewsVol ${GITHUB_REF_NAME#v}" --notes "" dist/*
