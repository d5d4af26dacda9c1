import sys

import numpy as np
from scipy.io import loadmat

file = loadmat(f"input/{sys.argv[1]}.mat", spmatrix=False)
X, X_test = file["data"], file["testdata"]
if sys.argv[1] == "news":
    from sklearn.naive_bayes import BernoulliNB

    model = BernoulliNB(binarize=None).fit(X, file["labels"].ravel())
    print(f"Training accuracy {model.score(X, file['labels'].ravel())}")
else:
    from sklearn.neighbors import KNeighborsClassifier

    X, X_test = (np.ascontiguousarray(rows, np.float32) for rows in (X, X_test))
    model = KNeighborsClassifier(1, algorithm="brute").fit(X, file["labels"].ravel())
np.savetxt("peer.labels", predicted := model.predict(X_test), "%d")
print(f"Accuracy: {np.mean(predicted == file['testlabels'].ravel())}")
