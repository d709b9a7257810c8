# Four shards and their merge. $LOCKSTEP_IMAGE must contain lockstep and Go.
default:
  image: $LOCKSTEP_IMAGE
variables:
  LOCKSTEP_CACHE_DIR: $CI_PROJECT_DIR/.lockstep-cache

shard:
  stage: test
  parallel: 4
  cache:
    paths: [.lockstep-cache]
  script: lockstep run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "json=part-$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [part-*.json]

merge:
  stage: .post
  when: always
  script: lockstep merge part-*.json --report junit=junit.xml --report html=report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
