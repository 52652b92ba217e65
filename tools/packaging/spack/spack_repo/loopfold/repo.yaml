repo:
  namespace: loopfold
  api: v2.0
