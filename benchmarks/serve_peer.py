"""A plain Flask and scikit-learn service, for Gunicorn to run."""

import numpy as np
import pandas as pd
from flask import Flask, jsonify, request
from sklearn.linear_model import LinearRegression

from regression.house.location import HOUSE_DATA

table = pd.read_csv(HOUSE_DATA)
price = table.pop("price")
model = LinearRegression().fit(table.fillna(table.median()).to_numpy(), price)
fields = list(table.columns)
app = Flask(__name__)


@app.post("/predict")
def predict():
    house = request.get_json()
    return jsonify(price=float(model.predict(np.array([[house[name] for name in fields]]))[0]))
