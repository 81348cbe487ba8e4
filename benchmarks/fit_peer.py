"""The steps of `gradkit train` in pandas and scikit-learn, at their quickest and with no report."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

table = pd.read_csv(sys.argv[1])
y = table.pop("price").to_numpy(float)
order = np.random.default_rng(0).permutation(len(y))
test, train = np.split(order, [round(0.2 * len(y))])
X = table.fillna(table.iloc[train].median()).to_numpy(float)
X_train = X[train]
scaler = StandardScaler().fit(X_train)
X_train = scaler.transform(X_train, copy=False)
model = Ridge(alpha=1e-9).fit(X_train, y[train])
result = {
    "weights": (model.coef_ / scaler.scale_).tolist(),
    "r2_train": model.score(X_train, y[train]),
    "r2_test": model.score(scaler.transform(X[test]), y[test]),
}
Path(sys.argv[2]).write_text(json.dumps(result), "utf-8")
