/* The loss of a logistic regression for each sample, whose few features are a row of a sparse matrix. */
kernel void sparse_logistic(global float *loss, global const int *starts, global const int *features,
                            global const float *values, global const float *weights, global const float *labels)
{
    int sample = get_global_id(0);
    float sum = 0;
    for (int k = starts[sample]; k < starts[sample + 1]; k++)
        sum += values[k] * weights[features[k]];
    float p = 1 / (1 + exp(-sum));
    loss[sample] = -labels[sample] * log(p) - (1 - labels[sample]) * log(1 - p);
}
