"""Each view's answer to "What am I looking at?": two or three sentences that name every mark that it draws."""

from nnviz.spec.scene import ViewName

ABOUT: dict[ViewName, str] = {
    "network": (
        "Each square is a unit, coloured by its output for every input, and each line is a weight: blue is positive, "
        "orange is negative, and thicker is larger. The bar under a unit is its bias, and a red cross marks a unit "
        "that dropout silences. The violet pulses are the next batch’s gradients flowing backwards, larger for a "
        "larger gradient, and the thin violet bar is the bias’s gradient."
    ),
    "boundary": (
        "The background is the model’s prediction for every input: the likeliest class, deeper where it is more "
        "confident, with a line where two classes tie; a regression shows its fitted curve or contours. The marks are "
        "the data, with test points hollow (diamonds on a fitted surface). Some tabs add circles for radial bases, a "
        "grid of inputs, a neuron’s weight vector, residuals, rings round chosen samples, or earlier runs’ boundaries."
    ),
    "weights": (
        "Each curve is one weight or bias during training; a large network shows only some, spread over its layers, "
        "and the legend says how many. “Plane” draws two of them against each other, as a path with a dot at the "
        "present step. After a rewind the later steps are lighter, and other runs have their own colours."
    ),
    "loss": (
        "The loss is the error that training minimises, and accuracy is the fraction of samples classified correctly. "
        "“Train” is measured on the training set and “Test” on held-out samples, so a test loss that rises while the "
        "training loss falls means overfitting; an L1 or L2 penalty has its own curve. A dot marks the present step, "
        "later steps are lighter after a rewind, and other runs have their own colours."
    ),
    "landscape": (
        "The loss, as shading and contours or as height, over a two-dimensional slice of the parameters. The line is "
        "the path of training, from the hollow dot to the large dot, which you can drag; the small ring is where the "
        "next step lands. The violet arrow is the negative gradient and the teal arrow the momentum; on a curve, the "
        "violet line is the tangent."
    ),
    "race": (
        "Each panel is one run of the race: its predictions in colour, its decision boundary or fitted curve as a "
        "line, and the training points. The runs train in step, and differ only in the settings named above each "
        "panel. The buttons at the top start a race."
    ),
    "results": (
        "Each row is one run, in the colour of its curves, with its latest scores; the best of each column is bold. "
        "Choose a setting to vary, and up to six runs train in step, each with its own value. Click a row to make "
        "that run the current one."
    ),
    "backprop": (
        "One training step in slow motion, for one sample. Teal numbers travel forwards and violet gradients travel "
        "back; each is multiplied by the weight on its wire, and they add up where wires meet. Drag or double-click "
        "any weight, bias, input or target to change it."
    ),
    "close_up": (
        "The calculation that is lit in the network, with its real numbers. Point at a symbol to light its wire. The "
        "other pages give a weight's whole derivation, the inside of a unit, the batch, and the code."
    ),
    "gradient_sizes": (
        "Each curve is the size (root mean square) of one layer’s weight gradients, on a logarithmic scale. If the "
        "first layers lie far below the last, the gradient is vanishing and they hardly learn: “Last ÷ first” gives "
        "the ratio. A dot marks the next step, and later steps are lighter after a rewind."
    ),
    "activations": (
        "Each histogram shows one layer’s activations over the training samples; the red part is where the activation "
        "function is almost flat, so that little gradient gets through. Below it, each square is a unit: grey if it "
        "works, red if it is saturated, and black (white in the dark theme) if it is a dead ReLU, which is off for "
        "every sample."
    ),
    "agreement": (
        "Each point is one sample’s prediction against its actual value, solid for training and hollow for test; a "
        "perfect model puts them all on the line. “Residual” plots actual minus predicted instead. The table gives "
        "the mean squared error, the mean absolute error and R², beside those of the best linear fit."
    ),
    "coefficients": (
        "Each row says how much the output changes for one more unit of an input: exactly for a linear model, and "
        "otherwise on average. The bar is the change over one standard deviation (SD) of that input, blue if positive "
        "and orange if negative, and its tick is that of the least-squares fit. “Mean” and “SD” describe the input "
        "on the training set."
    ),
    "map": (
        "Each dot is one sample, at its longitude and latitude. The left map is coloured by the predicted or the "
        "actual value, from orange (low) to blue (high). The right map is coloured by the error: blue where the "
        "prediction is too high, and orange where it is too low."
    ),
    "confusion": (
        "Each cell counts the samples of one actual class (its row) that were predicted as one class (its column). "
        "The teal diagonal is correct and the red cells are mistakes, deeper for a larger fraction of the row. Click "
        "a cell to list its samples."
    ),
    "mistakes": (
        "The samples that the model misclassifies, or those of the cell chosen in the confusion matrix, with the most "
        "confident first. Each gives its actual class → its predicted class; a table adds the model’s output and the "
        "sample’s inputs. Click a digit to send it through the network."
    ),
    "digit_network": (
        "One digit passes from left to right. Each small picture is one first-layer unit’s 784 weights, blue for "
        "positive and orange for negative, and its bar and dot show that unit’s activation. The wires are the "
        "strongest signals (activation × weight), and the bars on the right are the ten outputs: the longest is the "
        "prediction."
    ),
    "digit": (
        "To the network, a digit is 28 × 28 = 784 numbers, from 0 (blank) to 255 (ink), each divided by 255. The grid "
        "shows the pixels inside the teal square, which follows the pointer. The row below is the one-hot target: 1 "
        "for the correct class and 0 for the other nine."
    ),
    "pad": (
        "Draw a digit in the large box, and the network classifies it. The small picture is what the network is "
        "given: your drawing, scaled and centred like MNIST’s digits. Beside it are the predicted class, its output, "
        "and the runner-up."
    ),
    "hidden": (
        "Each point is a sample, placed by one layer’s activations, with test samples hollow; a layer of more than "
        "two units is projected on its first two principal components. The lines are a square grid over the inputs, "
        "as the layers have bent it. Behind a layer of two units, the colour is what the later layers predict there."
    ),
    "predictions": (
        "Each panel shows the predictions, as colour and contours, over the training points. “Most probable” uses "
        "one best set of weights, while the others average over the posterior and so are less confident far from the "
        "data. Violet lines belong to single posterior samples, and each lettered dot is a probe that you can drag "
        "to read the prediction there."
    ),
    "posterior": (
        "How probable each value of two parameters is, given the data. Grey contours are the true posterior, and "
        "teal ellipses are the Laplace approximation round the teal optimum. Violet dots are the kept samples and the "
        "large dot is the present state; “Slow motion” draws the next proposal’s drift and noise as arrows."
    ),
    "samples": (
        "Each tile is the function given by one set of weights that the sampler has kept, with its predictions in "
        "colour and its boundary or curve as a line. Where the tiles disagree, the data leave the answer uncertain. "
        "Grey tiles fill as Langevin or HMC keeps more samples."
    ),
    "sigmoid": (
        "The surface is a single neuron’s output, from 0 to 1, over its two inputs, coloured by the predicted class. "
        "Training points stand at their targets, 0 or 1, and the line on the floor is the decision boundary. Larger "
        "weights make the slope steeper; drag to turn it."
    ),
    "means": (
        "Each small plot is one input of the last layer: the thin line is its weight into each class, and the thick "
        "teal line is its mean over that class’s samples. Theory says that the two agree when the classes overlap, "
        "and the curves below show their correlation during training. The H-score says how well these inputs separate "
        "the classes."
    ),
    "features": (
        "Each point is a sample’s features f(x), the input of the last layer, in the colour of its class. Each arrow "
        "is one class’s weight vector g(y), scaled to fit. A class scores highly on the samples that lie far along "
        "its arrow, so training turns each arrow towards its own class."
    ),
    "data_needed": (
        "A learning curve: the test error after training afresh on each number of samples, with a line for each run. "
        "Each dot is the mean over several training sets, and its bar is ±1 standard error. A model that suits the "
        "data reaches a low error with fewer samples."
    ),
}
