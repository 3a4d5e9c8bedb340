# Publishes the tarball, the wheel and the image for a tag such as v0.1.0.
name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  packages: write

jobs:
  release:
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
      - run: ./dev package
      - name: Try the packages in a bare Debian
        run: |
          test -f "dist/tieout-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz"
          sudo apt-get install -y debootstrap debian-archive-keyring
          sudo --preserve-env=HOME ./dev exec python scripts/try_packages.py "$RUNNER_TEMP/debian"
      - name: Publish the files
        run: |
          (cd dist && sha256sum tieout-* > SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
      - name: Publish the image
        env:
          REGISTRY: ${{ vars.IMAGE_REGISTRY }}
        if: env.REGISTRY != ''
        run: |
          image="$REGISTRY/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}"
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker build --tag "$image" .
          docker push "$image"
