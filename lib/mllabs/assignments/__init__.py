"""The names that the handouts ask for, as adapters over the core. They load on first use."""

from mllabs.support.lazy import lazy_names

_HOMES = {
    "mllabs": "NaiveBayes LogisticRegression readCSV readARFF savePredictions",
    "mllabs.labs.descent": "f df_manual df_autograd diy_function",
    ".multinomial_and_softmax": """Multinomial_NB Bernoulli_NB Softmax_Regression one_hot_labels
        softmax cross_entropy_loss""",
    ".measures": "accuracy precision recall f1_score roc_curve roc_auc",
    ".exploring": "read_messages count_words word_cloud pair_plot",
    ".neighbors": "nn",
    ".model_selection": "partition kFold",
    ".clustering_and_enron": """load_vocab load_docs nb_train nb_train_smoothing nb_predict
        cluster_points reevaluate_centers kmeans_clustering gmm_clustering""",
    ".numpy_primer": """is_valid_matrix_multiplication mean_squared_error gradient_descent
        looped_gradient_descent_step vectorized_gradient_descent_step test_gradient_descent_step
        compare_gradient_descent_speed plot_f_and_derivative animate_descent""",
    ".naive_bayes": """calculate_prior_probabilities calculate_likelihood predict
        compute_confusion_matrix""",
}
__all__, __getattr__, __dir__ = lazy_names(__name__, _HOMES)
