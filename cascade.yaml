branch: main
setup: npm ci --ignore-scripts

# The tests that open a sandbox cannot run inside one, so they are left to .ci/run.
verify:
  - npm run lint
  - npm run test:pure

protect: [.ci/**, LICENSE]
