// Writes a small Q4_K_M model of random weights, and compares its logits on llama.cpp's CUDA and CPU backends.
// Usage: check_llama MODEL
#include <ggml.h>
#include <gguf.h>
#include <llama.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

constexpr int LAYERS = 2, WIDTH = 512, HIDDEN = 1024, HEADS = 4, KEY_HEADS = 2, VOCABULARY = 1024;
constexpr int PROMPT = 48, GENERATED = 4;

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "cannot %s\n", what);
    exit(1);
}

static void write_random_model(const std::string &path) {
    gguf_context *file = gguf_init_empty();
    gguf_set_val_str(file, "general.architecture", "llama");
    gguf_set_val_str(file, "tokenizer.ggml.model", "no_vocab");
    gguf_set_val_u32(file, "llama.vocab_size", VOCABULARY);
    gguf_set_val_u32(file, "llama.context_length", 512);
    gguf_set_val_u32(file, "llama.block_count", LAYERS);
    gguf_set_val_u32(file, "llama.embedding_length", WIDTH);
    gguf_set_val_u32(file, "llama.feed_forward_length", HIDDEN);
    gguf_set_val_u32(file, "llama.attention.head_count", HEADS);
    gguf_set_val_u32(file, "llama.attention.head_count_kv", KEY_HEADS);
    gguf_set_val_f32(file, "llama.attention.layer_norm_rms_epsilon", 1e-5f);

    ggml_context *tensors = ggml_init({64 << 20, nullptr, false});
    std::mt19937 random;
    // A single row is a norm's scale, which lies near 1.
    auto add = [&](const std::string &name, int columns, int rows = 1) {
        ggml_tensor *tensor = ggml_new_tensor_2d(tensors, GGML_TYPE_F32, columns, rows);
        std::normal_distribution<float> weight(rows == 1, 1 / std::sqrt(columns));
        for (int i = 0; i < columns * rows; i++) ggml_get_data_f32(tensor)[i] = weight(random);
        gguf_add_tensor(file, ggml_set_name(tensor, (name + ".weight").c_str()));
    };
    add("token_embd", WIDTH, VOCABULARY);
    add("output_norm", WIDTH);
    add("output", WIDTH, VOCABULARY);
    for (int i = 0; i < LAYERS; i++) {
        std::string layer = "blk." + std::to_string(i) + ".";
        add(layer + "attn_norm", WIDTH);
        add(layer + "attn_q", WIDTH, WIDTH);
        add(layer + "attn_k", WIDTH, WIDTH / HEADS * KEY_HEADS);
        add(layer + "attn_v", WIDTH, WIDTH / HEADS * KEY_HEADS);
        add(layer + "attn_output", WIDTH, WIDTH);
        add(layer + "ffn_norm", WIDTH);
        add(layer + "ffn_gate", WIDTH, HIDDEN);
        add(layer + "ffn_up", WIDTH, HIDDEN);
        add(layer + "ffn_down", HIDDEN, WIDTH);
    }
    require(gguf_write_to_file(file, path.c_str(), false), "write the model");
    gguf_free(file);
    ggml_free(tensors);
}

static void convert(const char *from, const char *to, llama_ftype type) {
    llama_model_quantize_params options = llama_model_quantize_default_params();
    options.ftype = type;
    options.allow_requantize = true;
    require(llama_model_quantize(from, to, &options) == 0, "convert the model");
}

// The logits after a prompt and after each of a few more tokens, which take other kernels. No device means the CPU.
static std::vector<float> logits(const char *path, ggml_backend_dev_t device, bool flash_attention) {
    ggml_backend_dev_t devices[] = {device, nullptr};
    llama_model_params placement = llama_model_default_params();
    placement.devices = devices;
    llama_model *model = llama_model_load_from_file(path, placement);
    require(model, "load the model");
    llama_context_params options = llama_context_default_params();
    options.flash_attn_type = flash_attention ? LLAMA_FLASH_ATTN_TYPE_ENABLED : LLAMA_FLASH_ATTN_TYPE_DISABLED;
    options.n_threads = options.n_threads_batch = 1;
    llama_context *context = llama_init_from_model(model, options);
    require(context, "create a context");

    std::vector<float> result;
    std::mt19937 random;
    for (int step = 0; step <= GENERATED; step++) {
        std::vector<llama_token> tokens(step == 0 ? PROMPT : 1);
        for (llama_token &token : tokens) token = random() % VOCABULARY;
        require(llama_decode(context, llama_batch_get_one(tokens.data(), tokens.size())) == 0, "decode");
        const float *last = llama_get_logits_ith(context, -1);
        result.insert(result.end(), last, last + VOCABULARY);
    }
    llama_free(context);
    llama_model_free(model);
    return result;
}

// The mean squared error, relative to the mean square. Unrelated logits would score 2.
static double error(const std::vector<float> &found, const std::vector<float> &expected) {
    double squares = 0, size = 0;
    for (size_t i = 0; i < expected.size(); i++) {
        squares += std::pow(found[i] - expected[i], 2);
        size += std::pow(expected[i], 2);
    }
    return squares / size;
}

int main(int count, char **words) {
    require(count == 2, "run without a path for the model");
    const char *model = words[1];
    llama_backend_init();
    ggml_backend_dev_t cuda = ggml_backend_dev_by_name("CUDA0");
    require(cuda, "find a CUDA device");

    std::string floats = std::string(model) + ".f32";
    write_random_model(floats);
    convert(floats.c_str(), model, LLAMA_FTYPE_MOSTLY_Q4_K_M);
    convert(model, floats.c_str(), LLAMA_FTYPE_ALL_F32);

    // Each backend rounds activations to 8 bits in its own way. The same weights as floats show what that costs.
    std::vector<float> exact = logits(floats.c_str(), nullptr, false);
    bool agree = true;
    for (bool flash_attention : {true, false}) {
        std::vector<float> on_cuda = logits(model, cuda, flash_attention);
        std::vector<float> on_cpu = logits(model, nullptr, flash_attention);
        printf("flash attention %s: CUDA against CPU %.1e; against floats, CUDA %.1e and CPU %.1e\n",
               flash_attention ? "on" : "off", error(on_cuda, on_cpu), error(on_cuda, exact), error(on_cpu, exact));
        fflush(stdout);
        agree &= error(on_cuda, exact) < 2 * error(on_cpu, exact);
    }
    return !agree;
}
