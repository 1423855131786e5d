# Opens a pull request with a new profile when the checked-in one of a CMake
# project has gone stale. Copy this to .github/workflows/, and set "env".
name: Refresh the profile

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

env:
  # As in add_pgo_target(<TARGET> PROFILE <PROFILE> ...), from the root.
  TARGET: app
  PROFILE: app.profdata
  # The percentage of the profile's counts that may no longer match.
  MAX_STALE: 10
  BRANCH: refresh-profile

permissions: {}
concurrency: refresh-profile
defaults:
  run:
    shell: bash

jobs:
  # This runs the project's code, so it can write nothing.
  train:
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
    env:
      CC: clang-22
      CXX: clang++-22
    outputs:
      stale: ${{ steps.build.outputs.stale }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      # Enough for a project that gets llvm-pgo by FetchContent. Add what yours
      # needs, such as llvm-pgo's .deb for find_package.
      - name: Install the toolchain
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates clang-22 \
            cmake g++ git libedit-dev libzstd-dev libzydis-dev lld-22 \
            llvm-22-dev ninja-build zlib1g-dev

      - name: Build with the checked-in profile
        id: build
        run: |
          cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
            -DLLVM_PGO=ON -DLLVM_PGO_MAX_STALE="$MAX_STALE"
          if ! cmake --build build 2>&1 | tee build/build.log; then
            # Any other failure ends the job here.
            grep -q 'no longer match the source.*; LLVM_PGO_MAX_STALE is' \
              build/build.log
            echo stale=true >>"$GITHUB_OUTPUT"
          fi

      # A pull request that a workflow opens starts no workflow, so test here.
      - name: Train, build and test
        if: steps.build.outputs.stale == 'true'
        run: |
          cmake --build build --target "$TARGET-pgo-train"
          cmake --build build
          ctest --test-dir build --output-on-failure
          cp "$PROFILE" build/refreshed

      - uses: actions/upload-artifact@v7
        if: steps.build.outputs.stale == 'true'
        with:
          name: profile
          path: build/refreshed
          if-no-files-found: error
          retention-days: 1

  # This can write, so it runs none of the project's code.
  propose:
    needs: train
    if: needs.train.outputs.stale == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6

      - uses: actions/download-artifact@v8
        with:
          name: profile
          path: ${{ runner.temp }}/profile

      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          title="Refresh the profile of $TARGET"
          body="More than $MAX_STALE% of $PROFILE no longer matched the source."
          cp "$RUNNER_TEMP/profile/refreshed" "$PROFILE"
          git -c user.name='github-actions[bot]' \
            -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit -m "$title" -m "$body" -- "$PROFILE"
          git push --force origin "HEAD:refs/heads/$BRANCH"
          open=$(gh pr list --head "$BRANCH" --json isCrossRepository \
            --jq '.[] | select(.isCrossRepository | not)')
          if [[ -z $open ]]; then
            gh pr create --base "$GITHUB_REF_NAME" --head "$BRANCH" \
              --title "$title" --body "$body"
          fi
