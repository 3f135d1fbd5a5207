# Builds the Windows installer, the macOS app and a plain binary for each system, because a club's computer has no Rust.
# A tag such as v0.1.0 publishes them.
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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linked statically, so that it runs on systems older than any runner.
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl, name: linux-x64 }
          - { runner: macos-latest, target: aarch64-apple-darwin, name: macos-arm64 }
          - { runner: macos-latest, target: x86_64-apple-darwin, name: macos-x64 }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, name: windows-x64 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      FOLDER: teai-${{ matrix.name }}
      # As in packaging/macos/Info.plist. Or the C code would be built for the runner's own system.
      MACOSX_DEPLOYMENT_TARGET: "10.15"
      # So that Windows needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: cargo +stable build --profile dist --locked --target "$TARGET"
      - run: echo "VERSION=$(cargo +stable pkgid | sed 's/.*[#@]//')" >>"$GITHUB_ENV"
      - name: Pack
        run: |
          mkdir "$FOLDER" dist
          cp -r README.md README.ja.md LICENSE-MIT LICENSE-APACHE docs "$FOLDER"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/dist/teai.exe" "$FOLDER"
            7z a "dist/$FOLDER.zip" "$FOLDER"
          else
            cp "target/$TARGET/dist/teai" "$FOLDER"
            tar -czf "dist/$FOLDER.tar.gz" "$FOLDER"
          fi
      - name: Make the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          & "${env:ProgramFiles(x86)}\NSIS\makensis.exe" -WX -INPUTCHARSET UTF8 "-DVERSION=$env:VERSION" `
            "-DBUILD=$PWD\target\$env:TARGET\dist" "-DOUTPUT=$PWD\dist\teai-windows-setup.exe" packaging\windows\installer.nsi
      - name: Make the app
        if: runner.os == 'macOS'
        run: |
          packaging/macos/bundle "$VERSION" "target/$TARGET/dist" teai.app
          # With no signature at all, a Mac calls the app damaged and offers no way to open it.
          codesign --force --deep --sign - teai.app
          ditto -c -k --keepParent teai.app "dist/$FOLDER-app.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" teai-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
