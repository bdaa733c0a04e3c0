# docker build -t toolsciver . && docker run -p 127.0.0.1:7860:7860 toolsciver    (add --gpus all for a GPU)
FROM python:3.12-slim

# "vllm", "paddleocr" or "vllm,paddleocr"
ARG EXTRAS=""

# PaddleOCR's build of OpenCV needs these.
RUN case "$EXTRAS" in *paddleocr*) \
      apt-get update && apt-get install -y --no-install-recommends libgl1 libglib2.0-0 && rm -rf /var/lib/apt/lists/* ;; \
    esac
RUN useradd --create-home --uid 1000 app
USER 1000
ENV HOME=/home/app
ENV PATH=$HOME/venv/bin:$PATH PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
# A volume that is mounted here takes this folder's owner.
RUN mkdir $HOME/.cache
WORKDIR $HOME/toolsciver

# PyPI's PyTorch runs on a CPU or on CUDA. The pins come first, so that a change of code keeps this layer.
COPY --chown=1000 requirements.txt ./
RUN python -m venv $HOME/venv && sed '/^# Checks/,$d' requirements.txt > $HOME/needed.txt \
    && pip install --requirement $HOME/needed.txt
COPY --chown=1000 . ./
RUN pip install ".${EXTRAS:+[$EXTRAS]}"

EXPOSE 7860
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:7860/health', timeout=10)"]
CMD ["toolsciver", "serve", "--host", "0.0.0.0", "--port", "7860"]
