branch: main
verify: test -s greeting.txt
limits:
  reviews: 9
sandbox:
  memory: 1g
