# Copy into .gitlab-ci.yml. Set TIEOUT_IMAGE to an image of tieout's Dockerfile, and the suite's secrets, as variables.
tieout:
  image:
    name: $TIEOUT_IMAGE
    entrypoint: [""]
  script:
    - tieout run checks.yaml --markdown summary.md --junit results.xml --html report.html
  cache:
    key: tieout-history
    paths: [.tieout/]
    when: always
  artifacts:
    when: always
    expose_as: tieout summary
    paths: [summary.md, report.html]
    reports:
      junit: results.xml
