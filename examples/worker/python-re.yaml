name: python
fields:
  pattern: text
  text: text
# A release of Python, or one on disk, is the program that runs the worker.
worker: ["{program}", "{here}/worker.py"]
sources:
  - conda: python
