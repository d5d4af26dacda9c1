"""The data commands in pandas and scikit-learn: COMMAND MODEL FILE [K].

Each imports only what it uses. Words and categories are encoded once for all folds, which is
quicker than a pipeline, and the folds run on threads.
"""

import pickle
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

command, kind, path, *rest = sys.argv[1:]


def sk(name: str) -> Any:
    module, _, member = f"sklearn.{name}".rpartition(".")
    return getattr(import_module(module), member)


def read_frame() -> Any:
    import pandas as pd

    return pd.read_csv(path, engine="pyarrow" if "tall" in path else "c")


def read_sparse() -> tuple[Any, Any]:
    import arff
    from scipy.sparse import csr_array

    with open(path) as file:
        cells, rows, columns = arff.load(file, encode_nominal=True, return_type=arff.COO)["data"]
    table = csr_array((cells, np.array([rows, columns], np.int32)))
    return table[:, :-1], table[:, [-1]].toarray().ravel().astype(int)


def read_examples() -> tuple[Any, Any]:
    if path.endswith(".arff"):
        return read_sparse()
    frame = read_frame()
    y = frame.pop("label").factorize(sort=True)[0]
    return frame["text"] if "text" in frame else frame if "code" in frame else frame.to_numpy(), y


def encoder_for(X: Any, kind: str) -> Any:
    if X.ndim == 1:
        weighs = kind in ("knn", "auto", "logistic", "gmm")
        return sk(f"feature_extraction.text.{'Tfidf' if weighs else 'Count'}Vectorizer")(
            **({"sublinear_tf": True} if weighs else {})
        )
    if hasattr(X, "columns"):
        numbers = sk(
            "preprocessing.MinMaxScaler" if kind == "nb" else "preprocessing.StandardScaler"
        )
        parts = (numbers(), list(X.columns[:-1])), (sk("preprocessing.OneHotEncoder")(), ["code"])
        return sk("compose.make_column_transformer")(*parts, sparse_threshold=1)
    if kind in ("logistic", "knn", "kmeans", "gmm"):
        return sk("preprocessing.StandardScaler")(with_mean=isinstance(X, np.ndarray))
    return sk("preprocessing.FunctionTransformer")()


def model_for(X: Any, kind: str, is_text: bool) -> Any:
    if kind == "auto" and not is_text:
        return sk("ensemble.RandomForestClassifier")(n_jobs=-1, random_state=0)
    if kind in ("logistic", "auto"):
        return sk("linear_model.LogisticRegression")(max_iter=1000)
    if kind == "knn":
        return sk("neighbors.KNeighborsClassifier")(*map(int, rest))
    is_gaussian = kind == "nb" and isinstance(X, np.ndarray)
    name = "Gaussian" if is_gaussian else "Bernoulli" if kind == "bernoulli" else "Multinomial"
    return sk(f"naive_bayes.{name}NB")()


def evaluate(rows: Any, y: Any, kind: str) -> None:
    from joblib import parallel_config

    X = encoder_for(rows, kind).fit_transform(rows)
    model = model_for(X, kind, rows.ndim == 1)
    folds = sk("model_selection.StratifiedKFold")(5, shuffle=True, random_state=0)
    # The forest, and the search of dense rows, have threads of their own.
    is_threaded = hasattr(model, "n_estimators") or (kind == "knn" and isinstance(X, np.ndarray))
    with parallel_config("threading"), import_module("threadpoolctl").threadpool_limits(1, "blas"):
        p = sk("model_selection.cross_val_predict")(
            model, X, y, cv=folds, method="predict_proba", n_jobs=1 if is_threaded else -1
        )
    predicted = p.argmax(axis=1)
    print(sk("metrics.confusion_matrix")(y, predicted))
    print(sk("metrics.classification_report")(y, predicted, zero_division=0))
    print(sk("metrics.roc_auc_score")(y, p, multi_class="ovr"))
    print(f"Accuracy: {np.mean(predicted == y)}")


def cluster(rows: Any, k: int) -> None:
    X = encoder_for(rows, kind).fit_transform(rows)
    if kind == "kmeans":
        if rows.ndim == 1:
            X = X.log1p()
        model = sk("cluster.KMeans")(k, n_init=10, random_state=0).fit(X)
        print(f"distortion {model.inertia_}", model.cluster_centers_[:, :12])
        return
    model = sk("mixture.GaussianMixture")(k, random_state=0)
    if isinstance(X, np.ndarray):
        print(f"log-likelihood {model.fit(X).lower_bound_}", model.means_[:, :12])
    else:  # it takes no sparse rows
        print(
            model.fit(sk("decomposition.TruncatedSVD")(50, random_state=0).fit_transform(X)).means_
        )


def train(rows: Any, y: Any) -> None:
    X = (encoder := encoder_for(rows, kind)).fit_transform(rows)
    model = model_for(X, kind, rows.ndim == 1).fit(X, y)
    Path(f"{path}.{kind}.pickle").write_bytes(pickle.dumps((encoder, model)))


def use_model() -> None:
    encoder, model = pickle.loads(Path(f"{path}.{kind}.pickle").read_bytes())
    if command == "show":
        names = encoder.get_feature_names_out()
        print(*(names[np.argsort(-abs(weights))[:10]] for weights in model.coef_), sep="\n")
        return
    p = model.predict_proba(encoder.transform(read_examples()[0]))
    np.savetxt("peer.csv", np.column_stack([p.argmax(axis=1), p]), "%.6g", ",")


if command == "describe":
    if path.endswith(".arff"):
        X, _ = read_sparse()
        facts = {"min": X.min(0).toarray(), "max": X.max(0).toarray(), "mean": X.mean(0)}
        print(import_module("pandas").DataFrame(facts).to_string())
    else:
        frame = read_frame()
        numbers = frame.select_dtypes("number")
        print(frame.isna().sum(), *(frame[c].value_counts() for c in frame.select_dtypes("str")))
        if numbers.size:
            print(numbers.quantile([0, 0.25, 0.5, 0.75, 1]).T.to_string())
elif command in ("convert", "split") and path.endswith(".arff"):
    import arff

    with open(path) as file:
        content = arff.load(file, return_type=arff.LOD)
    parts = [data := content["data"]]
    if command == "split":
        labels = [row[len(content["attributes"]) - 1] for row in data]
        parts = sk("model_selection.train_test_split")(data, test_size=0.2, stratify=labels)
    for number, part in enumerate(parts):
        Path(f"peer{number}.arff").write_text(arff.dumps(content | {"data": part}))
elif command == "convert":
    frame = read_frame()
    if "code" in frame:
        frame = import_module("pandas").get_dummies(frame, columns=["code"], dtype=np.uint8)
    frame.to_csv("peer.tsv", sep="\t", index=False)
elif command == "split":
    frame = read_frame()
    held = frame.groupby("label").sample(frac=0.2, random_state=0)
    held.to_csv("peer_test.csv", index=False)
    frame.drop(held.index).to_csv("peer_train.csv", index=False)
elif command == "evaluate":
    evaluate(*read_examples(), kind)
elif command == "compare":
    examples = read_examples()
    for name in kind.split(","):
        evaluate(*examples, name)
elif command == "cluster":
    cluster(read_examples()[0], int(rest[0]))
elif command == "train":
    train(*read_examples())
else:
    use_model()
