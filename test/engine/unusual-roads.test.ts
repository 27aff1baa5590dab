// Correct programs in which a setting or a clean-up comes by an unusual road.
import { test } from 'vitest';
import { checkerFor } from '../rules/twins';

const { expectCorrect } = checkerFor('texture-leak');

const shared = `
__global__ void read(cudaTextureObject_t table) { printf("%f", tex1Dfetch<float>(table, column())); }
cudaTextureObject_t make() {
    const cudaResourceDesc res = resourceOf(deviceBuffer<float>(64), 64);
    const cudaTextureDesc desc = clamped();
    cudaTextureObject_t made;
    cudaCreateTextureObject(&made, &res, &desc, nullptr);
    return made;
}
template <class T> void sample(bool isSmooth) {
    Texture image(resourceOf(arrayOf<T>(8, 8)), clamped(isSmooth ? cudaFilterModeLinear : cudaFilterModePoint));
}
`;

test.each(
  Object.entries({
    'a capture by value': `int main() {
        auto table = make();
        auto dropFirst = [table] { cudaDestroyTextureObject(table); };
        table = make();
        dropFirst();
        read<<<1, 1>>>(table);
        cudaDestroyTextureObject(table);
    }`,
    'std::tie': `std::pair<cudaTextureObject_t, int> load() { return {make(), 3}; }
    int main() {
        cudaTextureObject_t table = 0;
        int count;
        std::tie(table, count) = load();
        cudaDestroyTextureObject(table);
    }`,
    'a conditional place': `int main(int argc, char **) {
        cudaTextureObject_t left = 0, right = 0;
        (argc > 1 ? left : right) = make();
        cudaDestroyTextureObject(argc > 1 ? left : right);
    }`,
    'pointers to members': `struct Pair { cudaTextureObject_t a, b; };
    int main() {
        Pair pair{make(), make()};
        for (auto member : {&Pair::a, &Pair::b}) cudaDestroyTextureObject(pair.*member);
    }`,
    'a count of owners': `struct Shared {
        cudaTextureObject_t table = make();
        int *owners = new int(1);
        Shared() {}
        Shared(const Shared &other) : table(other.table), owners(other.owners) { ++*owners; }
        ~Shared() { if (--*owners == 0) cudaDestroyTextureObject(table); }
    };
    void use(Shared copy) { read<<<1, 1>>>(copy.table); }
    int main() { Shared first; use(first); use(first); }`,
    'an object built again in place': `struct Owner {
        cudaTextureObject_t table = make();
        ~Owner() { cudaDestroyTextureObject(table); }
    };
    int main() { Owner owner; owner.~Owner(); new (&owner) Owner; read<<<1, 1>>>(owner.table); }`,
    'a plain pointer beside a unique one': `int main() {
        auto owner = std::make_unique<Texture>(resourceOf(deviceBuffer<float>(4), 4), clamped());
        { auto borrowed = owner.get(); }
        read<<<1, 1>>>(*owner);
    }`,
    'the address of a symbol': `__device__ cudaTextureObject_t current;
    __global__ void readCurrent() { printf("%f", tex1Dfetch<float>(current, 0)); }
    int main() {
        auto table = make();
        void *address;
        cudaGetSymbolAddress(&address, current);
        cudaMemcpy(address, &table, sizeof table, cudaMemcpyHostToDevice);
        readCurrent<<<1, 1>>>();
        cudaDestroyTextureObject(table);
    }`,
    'memory that a caller holds': `struct Planes { cudaTextureObject_t *tables; };
    void fill(Planes &planes) {
        planes.tables = (cudaTextureObject_t *)malloc(2 * sizeof(cudaTextureObject_t));
        planes.tables[0] = make();
    }`,
    'registered host memory': `int main() {
        static float values[1024];
        cudaHostRegister(values, sizeof values, 0);
        Texture table(resourceOf(values, 1024), clamped());
    }`,
    'a flag that nothing sets': 'static bool isSmooth; int main() { sample<int>(isSmooth); }',
    'settings by name': `int main() {
        std::map<std::string, bool> smooth;
        smooth["photo"] = true;
        smooth["labels"] = false;
        sample<int>(smooth["labels"]);
    }`,
    'a trait from a library': `template <class T> void load() { sample<T>(!std::numeric_limits<T>::is_integer); }
    int main() { load<int>(); sample<int>(library::isFloat<int>()); }`,
    typeid: `template <class T> void load() { sample<T>(typeid(T) == typeid(float)); }
    int main() { load<int>(); }`,
    enable_if: `template <class T, class = void> struct Traits { static const bool isSmooth = true; };
    template <class T> struct Traits<T, std::enable_if_t<std::is_integral_v<T>>> { static const bool isSmooth = false; };
    int main() { sample<int>(Traits<int>::isSmooth); }`,
    'a method that a subclass may override': `struct Layer { virtual bool isSmooth() const { return true; } };
    void upload(const Layer &layer) { sample<int>(layer.isSmooth()); }`,
  }),
)('%s', (_, program) => {
  expectCorrect(shared + program);
});
